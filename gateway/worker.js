// memweir's gateway: the /raw call of D1's REST API, served from a binding so that the
// API's request limit does not apply. Whoever holds the secret can run any SQL.

/** @typedef {{DB?: D1Database, GATEWAY_SECRET?: string}} Env */
/** @typedef {{sql: string, params?: string[]}} Query */

export default {
  /**
   * @param {Request} request
   * @param {Env} env
   * @returns {Promise<Response>}
   */
  async fetch(request, env) {
    if (!env.GATEWAY_SECRET) {
      return failure(403, 7403, "the gateway has no secret; run: npx wrangler secret put GATEWAY_SECRET");
    }
    if (!(await same(request.headers.get("Authorization") ?? "", `Bearer ${env.GATEWAY_SECRET}`))) {
      return failure(401, 10000, "wrong or missing gateway secret");
    }
    if (request.method !== "POST" || !new URL(request.url).pathname.endsWith("/raw")) {
      return failure(404, 7000, "the gateway serves only POST /raw");
    }
    if (!env.DB) {
      return failure(404, 7404, "the gateway has no D1 binding named DB; see wrangler.toml");
    }
    const query = await request.json().catch(() => null);
    if (!isQuery(query)) {
      return failure(400, 7400, 'the body must be {"sql": string, "params": [string, ...]}');
    }
    return run(env.DB, query);
  },
};

/**
 * Compares digests, so that the time taken shows neither the secret nor its length.
 * @param {string} given
 * @param {string} wanted
 * @returns {Promise<boolean>}
 */
async function same(given, wanted) {
  const [a, b] = await Promise.all(
    [given, wanted].map((text) => crypto.subtle.digest("SHA-256", new TextEncoder().encode(text))),
  );
  return crypto.subtle.timingSafeEqual(a, b);
}

/**
 * @param {unknown} body
 * @returns {body is Query}
 */
function isQuery(body) {
  const { sql, params = [] } = Object(body);
  return typeof sql === "string" && Array.isArray(params) && params.every((param) => typeof param === "string");
}

/**
 * Runs the statement once. The client decides from D1's message whether to try again.
 * @param {D1Database} database
 * @param {Query} query
 * @returns {Promise<Response>}
 */
async function run(database, { sql, params = [] }) {
  try {
    const { results, meta } = await database.prepare(sql).bind(...params).all();
    const table = { columns: Object.keys(results[0] ?? {}), rows: results.map(Object.values) };
    return Response.json({ success: true, errors: [], result: [{ results: table, meta }] });
  } catch (error) {
    return failure(400, 7500, error instanceof Error ? error.message : String(error));
  }
}

/**
 * @param {number} status
 * @param {number} code the REST API's for the same failure
 * @param {string} message
 * @returns {Response}
 */
function failure(status, code, message) {
  return Response.json({ success: false, errors: [{ code, message }], result: [] }, { status });
}
