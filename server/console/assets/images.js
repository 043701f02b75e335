// A memory's images. They need the token, so they are fetched and then drawn: no address ever stands for their bytes.
import { token } from "./api.js";
import { h } from "./dom.js";
import { card, note } from "./parts.js";
/** @import { Page } from "./route.js" */
/** @import { Image, Memory } from "../api.d.ts" */

/** @param {Page} page @param {Memory} memory */
export function imagesCard(page, { images }) {
  return images && card("Images", h("div", { class: "images" }, images.map((image) => figure(page, image))));
}

/** @param {Page} page @param {Image} image */
function figure(page, image) {
  const canvas = h("canvas", { role: "img", "aria-label": image.caption || "An image without a caption" });
  draw(canvas, image, page.store.signal).catch(() => canvas.replaceWith(note("The image cannot be loaded.")));
  return h("figure", {}, canvas, image.caption && h("figcaption", { dir: "auto" }, image.caption));
}

/** @param {HTMLCanvasElement} canvas @param {Image} image @param {AbortSignal} signal */
async function draw(canvas, { src }, signal) {
  const response = await fetch(`.${src}`, { headers: { Authorization: `Bearer ${token.get()}` }, signal });
  const bitmap = await createImageBitmap(await response.blob());
  Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
  canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(bitmap);
}
