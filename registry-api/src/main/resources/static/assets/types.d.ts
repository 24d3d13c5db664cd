// The API's answers, as in openapi.yaml.

interface Instance {
  id: string;
  host: string;
  address: string | null;
  port: number;
  protocol: string;
  scheme: string;
  ttlSeconds: number;
  status: string;
  weight: number;
  zone: string | null;
  version: string | null;
  metadata: Record<string, string>;
  source: string;
  owner: string | null;
  override: string | null;
  maintenance?: string[];
  health: string;
  healthFailure?: { cause: string; since: string };
  ejection?: { until: string };
  canary?: { version: string; state: string; message: string };
  kept: boolean;
  keptFor: string | null;
  keptUntil: string | null;
  routable: boolean;
  reasons: { code: string; message: string }[];
}

interface InstanceList {
  service: string;
  revision: string;
  instances: Instance[];
}

interface GatewayList {
  problem: string | null;
  gateways: {
    name: string;
    pool?: string;
    installation?: string;
    reachable: boolean;
    current: boolean;
    generation: number;
    reached: string;
  }[];
  pools?: Pool[];
}

interface Peer {
  name: string;
  reachable: boolean;
  ageSeconds: number | null;
  services: string[];
  serving: string[];
  problem: string | null;
}

interface Pool {
  name: string;
  installation: string;
  services: string[];
  problem: string | null;
}

interface HistoryEvent {
  time: string;
  kind: string;
  service: string;
  id: string;
  actor?: string;
  detail?: string;
}

interface MaintenanceEntry {
  name: string;
  host: string | null;
  zone: string | null;
  service: string | null;
  version: string | null;
  reason: string | null;
  actor: string | null;
  since: string;
  instances: number;
}

interface Drain {
  drained: boolean;
  pending?: string[];
  problem?: string;
  withoutZone?: number;
  warnings?: string[];
}

interface TrafficSummary {
  services: { service: string; requests: number; errors: number; declared: boolean; closed: boolean }[];
  problems: string[];
}

interface Traffic {
  service: string;
  routes: Route[];
  versions: { version: string; requests: number; errors: number }[];
  unverified?: { id: string; message: string }[];
  failures?: { id: string; cause: string; count: number }[];
  closed?: string | null;
  hasCanary?: boolean;
}

interface Canary {
  service: string;
  state: 'STABLE' | 'RUNNING' | 'FAILED';
  stable: string | null;
  candidate: string | null;
  percent: number;
  reason: string;
  since: string;
  step: number | null;
  steps: number | null;
  trial: { version: string; stable: Figures; candidate: Figures; points: TrialPoint[] } | null;
}

interface Figures {
  requests: number;
  errors: number;
  p95Millis: number | null;
}

interface TrialPoint {
  millis: number;
  stable: Figures;
  candidate: Figures;
}

interface Route {
  name: string;
  hosts: string[];
  paths: string[];
  split: Share[];
  rules: string[];
  pools?: string[];
  standIns?: string[];
}

interface Share {
  version: string;
  percent: number;
}

/** What the feed's worker tells each tab. */
interface News {
  lists: InstanceList[];
  /** Whether the lists replace all that came before. */
  whole: boolean;
  /** The newest that the watch has told of. */
  revision: string;
  connected: boolean;
  stale: boolean;
  /** Why the registry refuses the token, if it does. */
  refusal: string | null;
}
