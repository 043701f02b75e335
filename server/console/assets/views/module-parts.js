// Words for a module's state.
/** @import { Module } from "../../api.d.ts" */
/** @typedef {Module["versions"][number]} Deployment */

/** The version that runs. @param {Module} module */
export const present = ({ versions }) => versions[versions.length - 1];

/** @param {Deployment} version */
export const modeOf = ({ shadow }) => (shadow ? "shadow" : "live");

/** As the commands show it. @param {string} sha256 */
export const shortHash = (sha256) => sha256.slice(0, 12);
