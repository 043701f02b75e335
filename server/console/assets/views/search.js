import { heading } from "../ui/parts.js";

export const searchView = () => heading("search", "");
