// Images need the token, so they are fetched and then drawn: no address ever stands for their bytes.
import { h } from "./dom.js";
import { card, note } from "./parts.js";
/** @import { Page } from "../app/route.js" */
/** @import { Image, Memory } from "../../api.d.ts" */

/** @param {Page} page @param {Memory} memory */
export function imagesCard(page, { id, images }) {
  return images && card("Images", h("div", { class: "images" }, images.map((image) => figure(page, id, image))));
}

/** @param {Page} page @param {number} id the memory that has the image @param {Image} image */
export const figure = (page, id, { sha256, caption }) => picture(page.call("getImage", { id, sha256 }), caption);

/** @param {Promise<Blob>} file @param {string} caption */
export function picture(file, caption) {
  const canvas = h("canvas", { role: "img", "aria-label": caption || "An image without a caption" });
  file.then((bytes) => draw(canvas, bytes)).catch(() => canvas.replaceWith(note("The image cannot be loaded.")));
  return h("figure", {}, canvas, caption && h("figcaption", { dir: "auto" }, caption));
}

/** @param {HTMLCanvasElement} canvas @param {Blob} file */
async function draw(canvas, file) {
  const bitmap = await createImageBitmap(file);
  Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
  canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(bitmap);
}
