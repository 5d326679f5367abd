import { card, heading } from "../parts/blocks.js";
import { fileDrop } from "../parts/file-drop.js";

export default (page) => [heading("Identify", "Ask the station about a file of your own."), card(null, fileDrop(page))];
