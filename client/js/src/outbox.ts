import type { Answer, Request } from "./commands.js";
import type { Session } from "./session.js";

const maxWaiting = 100_000;

interface Waiting {
  request: Request;
  answer: Promise<Answer>;
  settle(answer: Promise<Answer>): void;
}

function waiting(request: Request): Waiting {
  let settle!: Waiting["settle"];
  const answer = new Promise<Answer>((resolve) => (settle = resolve));
  return { request, answer, settle };
}

/** A name or an id, if it is a grab. */
const grabbedBy = ({ action }: Request): unknown => (action.case === "grab" ? action.value.body?.by?.value : undefined);

/** Commands that wait, in order, for a connection or for room in its window. */
export class Outbox {
  private readonly queue: Waiting[] = [];

  constructor(private readonly session: () => Session) {}

  send(request: Request): Promise<Answer> {
    const last: Waiting | undefined = this.queue[this.queue.length - 1];
    // A hand must not retrace all that it did during a break.
    if (last && grabbedBy(request) !== undefined && grabbedBy(request) === grabbedBy(last.request)) {
      last.request = request;
      return last.answer;
    }
    if (this.queue.length === maxWaiting)
      return Promise.reject(new Error(`${maxWaiting} commands are waiting already`));
    const next = waiting(request);
    this.queue.push(next);
    this.flush();
    return next.answer;
  }

  /** Call when the link changes. */
  readonly flush = (): void => {
    while (this.queue.length > 0 && !this.session().mustWait) {
      const next = this.queue.shift()!;
      const answer = this.session().send(next.request);
      next.settle(answer);
      answer.then(this.flush, this.flush);
    }
  };
}
