// The parts of contracts/memweir-api/openapi.json that the console reads.

export interface Grant { stores: string[]; role: "read" | "write" | "admin"; agent?: string }
export interface Retirement { state: string; at: string; by?: string; reason?: string; successor?: number; undone_at?: string }
export interface Image { src: string; caption: string }
export interface Memory {
  id: number; content: string; project: string | null; tags: string[]; metadata: Record<string, unknown>;
  created_at: string; state: "active" | "superseded" | "deleted" | "purged"; superseded_by: number | null;
  heading?: string; source?: string; author?: string; owner?: string; readers?: string[]; subjects?: string[]; expires_at?: string;
  images?: Image[];
  status?: string; boost?: number; stale_warning?: string; retirements?: Retirement[]; conflicts?: { id: number }[]; cosine?: number | null;
  relevant?: boolean; preview?: string;
}
export interface Link { from: number; to: number; type: string; other: Memory }
export interface Gate { gate: string; verdict: string; reason?: string; module?: string; shadow?: boolean }
export interface Decision {
  new: number; old: number; at: string; cosine: number | null; gates: Gate[]; outcome: string; reason: string; forced?: boolean;
}
export interface History { versions: Memory[]; decisions: Decision[] }
export interface Conflict { new: Memory; old: Memory; reason: string; raised_at: string }
export interface Health { status: string; version: string; read_only: boolean; reason?: string; detail?: string }
export type Counts = Record<string, number>;
export interface Stats {
  active: number; superseded: number; deleted: number; stale: number; unscored: number; conflicts: number;
  projects: Counts; types: Counts; tags: Counts; months: Counts; ages: Counts; embedding_model: string;
  imports?: { strategy: string; started_at: string; state: string }[];
}
export interface Module {
  name: string; removed?: boolean;
  versions: { sha256: string; hooks: string[]; shadow: boolean; may_approve: boolean; deployed_at: string }[];
}
