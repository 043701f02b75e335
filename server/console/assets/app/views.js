// The table of views. The menu lists those that have a group, in this order.
import { auditView } from "../views/audit.js";
import { conversationsView, conversationView } from "../views/conversations.js";
import { documentView } from "../views/document.js";
import { documentsView } from "../views/documents.js";
import { duplicatesView } from "../views/duplicates.js";
import { galleryView } from "../views/gallery.js";
import { graphView } from "../views/graph.js";
import { memoryView } from "../views/memory.js";
import { modulesView, moduleView } from "../views/modules.js";
import { overviewView } from "../views/overview.js";
import { peopleView, personView } from "../views/people.js";
import { reviewView } from "../views/review.js";
import { searchView } from "../views/search.js";
import { sessionsView, sessionView } from "../views/sessions.js";
import { tokensView } from "../views/tokens.js";
import { workView } from "../views/work.js";
/** @import { Page } from "./route.js" */

/**
 * @typedef {object} View
 * @property {string} title
 * @property {(page: Page) => Node | Promise<Node>} draw
 * @property {"Memory" | "Content" | "Admin"} [group] Only an admin sees those of Admin, and the views under them.
 * @property {import("../ui/icons.js").IconName} [icon]
 * @property {string} [under] For a view outside the menu, the entry that it belongs to.
 */

/** @type {Record<string, View>} */
export const views = {
  search: { title: "Memories", draw: searchView, group: "Memory", icon: "memories" },
  memory: { title: "Memory", draw: memoryView, under: "search" },
  review: { title: "Review", draw: reviewView, group: "Memory", icon: "review" },
  duplicates: { title: "Duplicates", draw: duplicatesView, group: "Memory", icon: "duplicates" },
  graph: { title: "Graph", draw: graphView, group: "Memory", icon: "graph" },
  overview: { title: "Overview", draw: overviewView, group: "Memory", icon: "overview" },
  documents: { title: "Documents", draw: documentsView, group: "Content", icon: "documents" },
  document: { title: "Document", draw: documentView, under: "documents" },
  images: { title: "Images", draw: galleryView, group: "Content", icon: "images" },
  work: { title: "Todos and issues", draw: workView, group: "Content", icon: "work" },
  conversations: { title: "Conversations", draw: conversationsView, group: "Content", icon: "conversations" },
  conversation: { title: "Conversation", draw: conversationView, under: "conversations" },
  sessions: { title: "Sessions", draw: sessionsView, group: "Content", icon: "sessions" },
  session: { title: "Session", draw: sessionView, under: "sessions" },
  people: { title: "People", draw: peopleView, group: "Content", icon: "people" },
  person: { title: "Person", draw: personView, under: "people" },
  tokens: { title: "Tokens", draw: tokensView, group: "Admin", icon: "tokens" },
  audit: { title: "Audit trail", draw: auditView, group: "Admin", icon: "audit" },
  modules: { title: "Modules", draw: modulesView, group: "Admin", icon: "modules" },
  module: { title: "Module", draw: moduleView, under: "modules" },
};
