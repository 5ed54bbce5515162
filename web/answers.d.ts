// What the server answers. Times are nanoseconds from the start of the trace.

interface State {
  id: number;
  name: string;
  family: string | null;
  colour: number;
  dark_colour: number;
  run_ns: number;
}

interface Trace {
  name: string;
  command: string;
  origin: string;
  duration: number;
  end: number;
  calls: number;
  events: number;
  samples: number;
  messages: number;
  nested: boolean;
  complete: boolean;
  dropped: number;
  unmatched: number;
  clock_error_ns: number;
  filters: string;
  time_unit: string;
  warnings: string[];
  states: State[];
  unlisted_states: number;
  outside: number;
  gutter: number[];
  blocks: { label: string; ranked: boolean }[];
}

interface Tag {
  node: number;
  level: number;
  top: number;
  bottom: number;
  text: string;
  lanes: number;
  own: boolean;
  branch: boolean;
  sparse: boolean;
  pinned: boolean;
}

interface Sheet {
  top: number;
  pinned_height: number;
  whole_height: number;
  scroll: number;
  lanes: number;
  merged: number;
  row_height: number;
  arrows_shown: number;
  messages: number;
  estimated: boolean;
  tags: Tag[];
  ruler_origin: string;
  ticks: [number, string][];
  boxes: number[][];
  members: number[][];
  arrows: number[][];
  rough: boolean;
  width: number;
  lines: number[];
  texts: string[];
  shapes: number;
}

interface Item {
  id: string;
  title: string;
  start: number;
  end: number;
  fields: { name: string; value: string; link?: string | null }[];
}

interface Point extends Partial<Item> {
  row?: string;
  lanes?: number;
  mix?: { name: string; colour: number; per_million: number }[];
  least?: string | null;
  greatest?: string | null;
}

interface ProfileRow {
  name: string;
  site: string | null;
  function: string | null;
  calls: number;
  inclusive_ns: number;
  exclusive_ns: number;
  least_ns: number;
  least_on: string | null;
  mean_ns: number;
  most_ns: number;
  most_on: string | null;
  region: number;
  site_id: number;
  state: number;
  colour: number;
  life_ns: number;
  rows: number;
}

interface Flow {
  sender: number;
  receiver: number;
  messages: number;
  bytes: number;
  transfer_ns: number;
}

interface Bin {
  bucket: number;
  count: number;
}

interface Part {
  rank: number;
  name: string;
  exclusive_ns: number;
  region: number | null;
  state: number | null;
  colour: number | null;
}
