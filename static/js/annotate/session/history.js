// What the annotator has answered, newest first, for going back.

export class History {
  #entries = [];
  #oldestFetched;
  #complete = false;

  constructor(server) {
    this.server = server;
  }

  get isEmpty() {
    return !this.#entries.length;
  }

  find(taskId) {
    return this.#entries.find(({ task }) => task.id === taskId);
  }

  /** A revision keeps the place of the answer that it replaces. */
  record({ task, answers, flag, comment, key, times }) {
    const entry = { task, answers, flag, comment, key, times };
    if (this.find(task.id)) Object.assign(this.find(task.id), entry);
    else this.#entries.unshift(entry);
  }

  forget(taskId) {
    this.#entries = this.#entries.filter(({ task }) => task.id !== taskId);
  }

  after(taskId) {
    return this.#entries[this.#indexOf(taskId) - 1];
  }

  /** The answer before this task's, or the latest if it has none. Asks the server if it must. */
  async before(taskId) {
    const wanted = () => this.#entries[this.#indexOf(taskId) + 1];
    while (!wanted() && !this.#complete) {
      const { tasks } = await this.server.answered(this.#oldestFetched);
      for (const { answers, flag, comment, ...task } of tasks) {
        if (!this.find(task.id)) this.#entries.push({ task, answers, flag, comment });
      }
      this.#oldestFetched = tasks.at(-1)?.id;
      this.#complete = !tasks.length;
    }
    return wanted();
  }

  #indexOf(taskId) {
    return this.#entries.findIndex(({ task }) => task.id === taskId);
  }
}
