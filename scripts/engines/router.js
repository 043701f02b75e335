// Serves the real gateway once for each local database, at /DATABASE.
import gateway from "../../gateway/worker.js";

export default {
  /**
   * @param {Request} request
   * @param {Record<string, D1Database> & {GATEWAY_SECRET: string}} env
   * @returns {Promise<Response>}
   */
  fetch(request, env) {
    const name = new URL(request.url).pathname.split("/")[1];
    return gateway.fetch(request, { DB: env[name], GATEWAY_SECRET: env.GATEWAY_SECRET });
  },
};
