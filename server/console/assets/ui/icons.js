import { svg } from "./dom.js";

/** Outlines on a grid of 20 by 20. */
const paths = {
  memories: "M4 5h12M4 10h12M4 15h8",
  review: "M10 3v14M6.5 17h7M4 6h12M4 6l-2 5.5a2.2 2.2 0 0 0 4 0zM16 6l-2 5.5a2.2 2.2 0 0 0 4 0z",
  overview: "M4 16v-5M10 16V4M16 16V8",
  duplicates: "M7 7h10v10H7zM13 7V3H3v10h4",
  graph: "M3 5a2 2 0 1 0 4 0a2 2 0 1 0-4 0M13 7a2 2 0 1 0 4 0a2 2 0 1 0-4 0M7 15a2 2 0 1 0 4 0a2 2 0 1 0-4 0M7 5.4l6 1.2M5.7 7l2.6 6M13.8 8.6l-3.6 4.8",
  documents: "M5 2.5h6.5L15 6v11.5H5zM8 10h4M8 13.5h4",
  images: "M3 4h14v12H3zM3 14l4.5-4.5l3.5 3.5l2-2l4 4M13 7.5h.1",
  work: "M3.5 3.5h13v13h-13zM7 10l2.2 2.2L13 8",
  conversations: "M3 4h14v9.5H9L5.5 17v-3.5H3z",
  sessions: "M2.5 4h15v12h-15zM6 8l2.5 2L6 12M10.5 12.5H14",
  people: "M7 6.5a3 3 0 1 0 6 0a3 3 0 1 0-6 0M4 17a6 5 0 0 1 12 0",
  tokens: "M3 13.5a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0M9 11l7.5-7.5M14 6l2.5 2.5",
  audit: "M3 10a7 7 0 1 0 14 0a7 7 0 1 0-14 0M10 6v4l3 2",
  modules: "M10 2.5l6.5 3.7v7.6L10 17.5l-6.5-3.7V6.2zM3.5 6.2L10 10l6.5-3.8M10 10v7.5",
  search: "M3 8.5a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0M12.5 12.5L17 17",
  menu: "M3 5h14M3 10h14M3 15h14",
  close: "M5 5l10 10M15 5L5 15",
  add: "M10 4v12M4 10h12",
  theme: "M3 10a7 7 0 1 0 14 0a7 7 0 1 0-14 0M10 3v14M10 7.5l3.5-3.5M10 12l6-5.5M10 16.5l7-6.5",
  keys: "M2 5h16v10H2zM5.5 8.5h.1M8.5 8.5h.1M11.5 8.5h.1M14.5 8.5h.1M7 12h6",
};

/** @typedef {keyof typeof paths} IconName */

/** @param {IconName} name */
export const icon = (name) => svg("svg", { class: "icon", viewBox: "0 0 20 20", "aria-hidden": "true" }, svg("path", { d: paths[name] }));
