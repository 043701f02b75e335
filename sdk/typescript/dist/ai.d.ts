export { memoryMiddleware, type MemoryMiddleware, type MiddlewareOptions } from "./ai/middleware.js";
export { memoryTools, type MemoryTool, type MemoryTools, type ToolOptions } from "./ai/tools.js";
