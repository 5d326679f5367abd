// The models on offer for each role, with their licences.
import { changeSettings, get } from "../lib/api.js";
import { h, redrawer } from "../lib/dom.js";
import { action, confirmed } from "../lib/feedback.js";
import { bytes, capital, percent } from "../lib/format.js";
import { badge, notice } from "./blocks.js";

function stateBadge(state) {
  if (state?.state === "downloading") return badge(`Downloading ${percent(state.progress)}`);
  if (state?.state === "missing") return badge("Missing", "danger");
  return state ? badge("In use", "good") : badge("Chosen");
}

function useButton(page, model) {
  async function use() {
    const terms = [
      `Its licence: ${model.licence}.`,
      !model.commercial && "It may not be used commercially.",
      model.download_bytes > 0 && `The station will download ${bytes(model.download_bytes)}.`,
    ];
    if (!(await confirmed(`Use ${model.title}?`, terms.filter(Boolean).join(" "), "Use it", "primary"))) return;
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
      model.licence,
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
        model.chosen && state?.problem && h("small", `${state.problem} ${state.cost ?? ""}`),
      ),
      model.chosen ? stateBadge(own) : [own?.state === "ready" && badge("Standing in", "warning"), button],
    );
  }

  const roles = [...new Set(models.map((model) => model.role))];
  const element = h("div.roles");
  const group = (role, state) => [
    h("h3", capital(role)),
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
