// The models on offer for each role, with their licences.
import { changeSettings, get } from "../lib/api.js";
import { h, redrawer } from "../lib/dom.js";
import { action, confirmed } from "../lib/feedback.js";
import { bytes, capital, percent, roleName } from "../lib/format.js";
import { badge, notice } from "./blocks.js";

export const OFF = "off";

/** What is wrong with a role's model, and what the station cannot do meanwhile. One that is off has only the latter. */
export function modelNote(state) {
  const words = [state?.problem, state?.cost].filter(Boolean).join(" ");
  return words && h("small", words);
}

function stateBadge(state) {
  if (state?.state === "downloading") return badge(`Downloading ${percent(state.progress)}`);
  if (state?.state === "missing") return badge("Missing", "danger");
  if (state?.model === OFF) return badge("Off");
  return state ? badge("In use", "good") : badge("Chosen");
}

function agreed(model) {
  if (model.id === OFF) return confirmed(`Turn off the ${roleName(model.role)} model?`, model.without, "Turn it off");
  const terms = [
    `Its licence: ${model.licence}.`,
    !model.commercial && "It may not be used commercially.",
    model.download_bytes > 0 && `The station will download ${bytes(model.download_bytes)}.`,
  ];
  return confirmed(`Use ${model.title}?`, terms.filter(Boolean).join(" "), "Use it", "primary");
}

function useButton(page, model) {
  async function use() {
    if (!(await agreed(model))) return;
    await changeSettings((settings) => ({
      models: { ...settings.models, [model.role]: model.default ? null : model.id },
    }));
    page.reload();
  }
  return action("button", "Use", use, { "aria-label": `Use ${model.title}`, disabled: model.needs.length > 0 });
}

/** Models that suit this machine's hardware, for roles in which the user has chosen nothing yet. */
export function modelOffers(page, models) {
  const undecided = (role) => models.some((model) => model.role === role && model.default && model.chosen);
  const offer = (model) =>
    notice("info", [model.offer, h("small.muted", `${model.title} · ${model.licence}`)], useButton(page, model));
  return models.filter((model) => model.offer && undecided(model.role)).map(offer);
}

/** Returns the list, and the call that gives it the models' present states by role. */
export async function modelPicker(page) {
  const { models, folder, problems } = await get("models");

  function row(model, state) {
    const own = state?.model === model.id ? state : null;
    const about = [
      model.id !== OFF && model.licence,
      model.default && "the default",
      model.download_bytes > 0 && `${bytes(model.download_bytes)} to download`,
    ];
    const button = useButton(page, model);
    return h(
      "li",
      h(
        "div.caption",
        h("span.row.tight", h("strong", model.title), !model.commercial && badge("Non-commercial", "warning")),
        h("small.muted", about.filter(Boolean).join(" · ")),
        model.needs.length > 0 && h("small", `It needs ${model.needs.join(", ")} in ${folder}.`),
        model.chosen && modelNote(state),
      ),
      model.chosen
        ? stateBadge(own)
        : [own?.state === "ready" && own.problem && badge("Standing in", "warning"), button],
    );
  }

  const roles = [...new Set(models.map((model) => model.role))];
  const element = h("div.roles");
  const group = (role, state) => [
    h("h3", capital(roleName(role))),
    h(
      "ul.list",
      models.filter((model) => model.role === role).map((model) => row(model, state)),
    ),
  ];
  const refused = Object.values(problems).map((problem) => notice("warning", problem));
  return [
    [modelOffers(page, models), refused, element],
    redrawer(element, (states) => roles.map((role) => group(role, states[role]))),
  ];
}
