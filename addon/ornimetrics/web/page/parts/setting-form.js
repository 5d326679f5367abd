// A form for some of the settings.
import { changeSettings } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { guard } from "../lib/feedback.js";
import { changesTo } from "../lib/merge.js";
import { refreshInfo } from "../lib/station.js";
import { t } from "../lib/words.js";
import { notice } from "./blocks.js";
import { field, form } from "./fields.js";

/**
 * `read(data)` gives top-level settings. Only those that the user has changed are sent, so defaults stay defaults.
 * `agreed(now, before)` may ask the user first, and `outcome(now)` may say more than that it was saved.
 */
export function settingForm(content, read, agreed = () => true, outcome = () => null) {
  const element = form(content, h("button.primary", t("Save")), async (data) => {
    const now = read(data);
    if (!(await agreed(now, saved))) return notice("warning", t("Nothing was changed."));
    const { settings, effective } = await changeSettings((stored) => changesTo(stored, saved, now));
    const changed = Object.keys(changesTo({}, saved, now));
    saved = now;
    await refreshInfo();
    const overridden = changed.some(
      (key) => key in settings && JSON.stringify(settings[key]) !== JSON.stringify(effective[key]),
    );
    return overridden
      ? notice("warning", t("Saved, but the command line overrides it for this run."))
      : ((await outcome(now)) ?? notice("good", t("Saved.")));
  });
  let saved = read(new FormData(element));
  const isChanged = () => Object.keys(changesTo({}, saved, read(new FormData(element)))).length > 0;
  return guard(element, () => !element.querySelector("[aria-busy]") && isChanged());
}

export function placeForm(place) {
  const degrees = (label, name, most, example) =>
    field(label, {
      name,
      type: "number",
      step: "any",
      min: -most,
      max: most,
      value: place?.[name],
      placeholder: t("Such as {example}", { example: String(example) }),
    });
  return settingForm(
    [
      h(
        "p.muted",
        t("With the feeder's place, the station favours the species that live there. It does not leave the house."),
      ),
      h("div.fields", degrees(t("Latitude"), "latitude", 90, 52.2), degrees(t("Longitude"), "longitude", 180, 0.12)),
    ],
    (data) => {
      const [latitude, longitude] = ["latitude", "longitude"].map((name) => data.get(name) || null);
      return { place: latitude || longitude ? { latitude, longitude } : null };
    },
  );
}
