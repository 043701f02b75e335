// Keeps the token, in this tab's sessionStorage and nowhere that outlives the tab.
//
// A tab that is opened from a link starts with an empty sessionStorage. It asks the other tabs, and only one in which
// that very link has just been opened answers.

const storageKey = "memweir.session", offerLasts = 60_000, answerTakes = 300;
const tabs = new BroadcastChannel(storageKey);

/** @typedef {{token: string, id: string}} Session The id stands for the sign-in among tabs, and grants nothing. */
/** @typedef {{wanted?: string, granted?: string, session?: Session, ended?: string}} Message */

/** Fires "change" when the tab signs in or out, with the reason, if there is one to show, as its detail. */
export const sessionEvents = new EventTarget();

/** @type {Map<string, number>} when each address was last opened elsewhere */
const offers = new Map();
let wanted = "";

/** @returns {Session | null} */
const stored = () => JSON.parse(sessionStorage.getItem(storageKey) ?? "null");

/** @param {Session | null} session */
function store(session, reason = "") {
  wanted = "";
  sessionStorage.clear(); // with what the views keep for a sign-in
  if (session) sessionStorage.setItem(storageKey, JSON.stringify(session));
  sessionEvents.dispatchEvent(new CustomEvent("change", { detail: reason }));
}

/** @param {Uint8Array} bytes */
const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** 128 random bits. crypto.randomUUID is missing on plain HTTP. */
export const randomID = () => hex(crypto.getRandomValues(new Uint8Array(16)));

export const token = () => stored()?.token;

/** The hash that the token's id is the start of, or "" on plain HTTP, where a browser offers none. */
export const ownTokenID = async () => (crypto.subtle ? hex(new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(token())))) : "");

/** @param {string} value */
export const signIn = (value) => store({ token: value, id: randomID() });

/** Signs out this tab, and those that share its sign-in. */
export function signOut(reason = "") {
  tabs.postMessage({ ended: stored()?.id });
  store(null, reason);
}

/** Asks the tab that opened this one for its sign-in, and resolves when an answer is overdue. A late one still counts. */
export function askOpener() {
  wanted = location.href;
  tabs.postMessage({ wanted });
  return new Promise((resolve) => setTimeout(resolve, answerTakes));
}

/** @param {MouseEvent} event */
function offer(event) {
  const link = event.target instanceof Element && event.target.closest("a")?.getAttribute("href");
  const elsewhere = event.type !== "click" || event.ctrlKey || event.metaKey || event.shiftKey;
  if (link && elsewhere) offers.set(new URL(link, location.href).href, Date.now());
}

tabs.addEventListener("message", (/** @type {MessageEvent<Message>} */ { data }) => {
  const session = stored();
  if (!session) {
    if (data.session && data.granted === wanted) store(data.session);
  } else if (data.ended === session.id) {
    store(null);
  } else if (data.wanted && Date.now() - (offers.get(data.wanted) ?? 0) < offerLasts) {
    offers.delete(data.wanted);
    tabs.postMessage({ granted: data.wanted, session });
  }
});
for (const type of /** @type {const} */ (["click", "auxclick", "contextmenu"])) addEventListener(type, offer, { capture: true });
