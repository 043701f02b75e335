export { Memweir } from "./client.js";
export { APIConnectionError, APIError, AuthenticationError, BadRequestError, ConflictError, MemweirError, NotFoundError, PermissionDeniedError, RateLimitError, ServerError, } from "./errors.js";
