export { Memweir } from "./client.js";
export { APIError, AuthenticationError, BadRequestError, ConflictError, ConnectionError, MemweirError, NotFoundError, PermissionDeniedError, RateLimitError, ServerError, } from "./errors.js";
