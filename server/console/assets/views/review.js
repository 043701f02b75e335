import { heading } from "../ui/parts.js";

export const reviewView = () => heading("review", "");
