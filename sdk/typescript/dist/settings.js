export function settingsOf(options) {
    if (typeof options !== "object" || options instanceof URL) {
        throw new TypeError("Memweir takes one object: new Memweir({ url, token, store })");
    }
    const { process = {} } = globalThis;
    return {
        ...options,
        url: checkURL(String(options.url ?? process.env?.MEMWEIR_SERVER ?? "").trim()),
        token: checkToken((options.token ?? tokenOf(process)).trim()),
        store: options.store ?? "default",
    };
}
function tokenOf(process) {
    const { MEMWEIR_TOKEN: token, MEMWEIR_TOKEN_FILE: file } = process.env ?? {};
    if (token || !file)
        return token ?? "";
    return process.getBuiltinModule?.("node:fs").readFileSync(file, "utf8") ?? "";
}
// No message here quotes its value, which may hold a secret.
function checkURL(text) {
    if (text === "")
        throw new TypeError("url: give the server's URL, or set MEMWEIR_SERVER");
    if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) {
        throw new TypeError("url: must be a URL that starts with http:// or https://");
    }
    const url = new URL(text);
    if (url.username || url.password || url.search || url.hash) {
        throw new TypeError("url: must have no user, password, query or fragment");
    }
    const root = url.origin + url.pathname.replace(/\/+$/, "");
    if (/\/(mcp|api\/v[12](\/[^/]+)?)$/.test(root.slice(url.origin.length))) {
        throw new TypeError("url: must be the server's root, without /mcp or /api/v2");
    }
    return root;
}
function checkToken(token) {
    if (token === "")
        throw new TypeError("token: give a token, or set MEMWEIR_TOKEN");
    if (!/^[!-~]+$/.test(token))
        throw new TypeError("token: must be one word of ASCII, without `Bearer`");
    return token;
}
