// What each role of model is called.
import { capital } from "./format.js";
import { t } from "./words.js";

const NAMES = {
  animals: t("Animal detector"),
  backbone: t("Backbone"),
  detector: t("Detector"),
  names: t("Bird names"),
  range: t("Range"),
  reid: t("Individuals"),
  sample: t("Sample"),
  second_opinion: t("Second opinion"),
  sound: t("Sound"),
  species: t("Species"),
  welfare: t("Welfare"),
};

export const roleName = (role) => NAMES[role] ?? capital(role.replaceAll("_", " "));
