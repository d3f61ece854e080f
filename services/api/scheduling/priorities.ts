import { siblingGroups, type Task } from '../../../matrix/tasks/task.ts';

/** How many places a build falls back for each group in which a sibling that will warm its cache is ahead. */
const SIBLING_PLACES = 16;
/** A run's last builds go before the tests that wait, or it would end with one cell on one core. */
const LAST_BUILDS = 4;
/** Behind any build, which is in two groups at most. */
const YIELDED_PLACES = 3 * SIBLING_PLACES;
const LOWEST = 2 ** 20;

/** A task's priority is its place among its own project's, so a small run never waits for all of a large one. */
export class Priorities {
  private readonly open = new Map<string, number>();

  enter(project: string | undefined, task: Task): number {
    const [place = 0, ...groups] = this.count(project, task, 1);
    const builds = this.open.get(`${project} build`) ?? 0;
    const yields = task.kind === 'test' && builds > 0 && builds <= LAST_BUILDS;
    const behind = yields ? YIELDED_PLACES : SIBLING_PLACES * groups.filter((size) => size > 1).length;
    return Math.min(place + behind, LOWEST);
  }

  leave(project: string | undefined, task: Task): void {
    this.count(project, task, -1);
  }

  private count(project = '', task: Task, change: number): number[] {
    // Tests stand in a line of their own, so that cells end one by one and not all after the last build.
    return [`${project} ${task.kind}`, ...siblingGroups(task).map((group) => `${project}/${group}`)].map((name) => {
      const count = (this.open.get(name) ?? 0) + change;
      if (count > 0) this.open.set(name, count);
      else this.open.delete(name);
      return count;
    });
  }
}
