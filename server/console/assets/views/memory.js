import { heading } from "../ui/parts.js";

export const memoryView = () => heading("memory", "");
