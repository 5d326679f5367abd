import { t } from "../lib/words.js";
import { card, heading } from "../parts/blocks.js";
import { fileDrop } from "../parts/file-drop.js";

export default () => [heading(t("Identify"), t("Ask the station about a file of your own.")), card(null, fileDrop)];
