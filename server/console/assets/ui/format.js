import { h } from "./dom.js";

const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const minute = 60_000, hour = 60 * minute, daily = 24 * hour;

/** @param {number} n */
export const number = (n) => n.toLocaleString("en");

/** @param {number} n @param {string} one @param {string} many */
export const count = (n, one, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;

/** @param {string} time */
export const day = (time) => new Date(time).toLocaleDateString("en", { dateStyle: "medium" });

/** @param {string} time */
export const moment = (time) => new Date(time).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });

/** Counts days by the calendar, in the browser's time zone, and gives the date after a month. @param {string} time */
function distance(time) {
  const then = new Date(time), now = new Date(), elapsed = then.getTime() - now.getTime();
  if (Math.abs(elapsed) < minute) return "just now";
  if (Math.abs(elapsed) < hour) return relative.format(Math.trunc(elapsed / minute), "minute");
  if (Math.abs(elapsed) < daily) return relative.format(Math.trunc(elapsed / hour), "hour");
  const days = Math.round((then.setHours(0, 0, 0, 0) - now.setHours(0, 0, 0, 0)) / daily);
  return Math.abs(days) <= 30 ? relative.format(days, "day") : day(time);
}

/** @param {string} time */
export const ago = (time) => h("time", { datetime: time, title: moment(time) }, distance(time));

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
