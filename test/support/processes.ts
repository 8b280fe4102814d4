import { execa } from "execa";

export interface Process {
  pid: number;
  parent: number;
  group: number;
  command: string;
}

async function livingProcesses(): Promise<Process[]> {
  const { stdout } = await execa("ps", ["-A", "-ww", "-o", "pid=,ppid=,pgid=,state=,args="]);
  return stdout.split("\n").flatMap((line) => {
    const [pid, parent, group, state, ...words] = line.trim().split(/\s+/);
    if (state.startsWith("Z")) return [];
    return { pid: +pid, parent: +parent, group: +group, command: words.join(" ") };
  });
}

/** The sandbox's servers among the children of a process. */
export async function serversOf(parent: number) {
  const children = (await livingProcesses()).filter((child) => child.parent === parent);
  // Between fork and exec a child is still in its parent's group, under its parent's command line.
  const leaders = children.filter(({ pid, group }) => pid === group);
  return leaders.filter(({ command }) => /\/(etcd|kube-[a-z-]+) --/.test(command));
}

/** What still lives of these servers' process groups. */
export async function survivorsOf(servers: Process[]) {
  const groups = new Set(servers.map(({ group }) => group));
  return (await livingProcesses()).filter(({ group }) => groups.has(group));
}
