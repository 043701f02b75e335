// Tools and middleware for the Vercel AI SDK. They fit its interfaces without importing it, so they also work where
// this package is a link to a folder from which the application's copy of `ai` cannot be found.
export { memoryMiddleware, type MemoryMiddleware, type MiddlewareOptions } from "./ai/middleware.js";
export { memoryTools, type MemoryTool, type MemoryTools, type ToolOptions } from "./ai/tools.js";
