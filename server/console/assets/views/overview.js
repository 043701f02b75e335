import { heading } from "../ui/parts.js";

export const overviewView = () => heading("overview", "");
