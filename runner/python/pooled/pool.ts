/** Workers that are made ahead of their use, and are each used once. */
import { availableParallelism } from "node:os";
import type { Worker } from "../worker.ts";

/** `isHurried` says that work is waiting, so that nothing is worth doing which only saves time later. */
export interface Order {
  isHurried: boolean;
  signal?: AbortSignal;
}

interface Place<Member> {
  worker: Promise<Member>;
  ready?: Member;
  canceler: AbortController;
}

// More would not come sooner on a small machine, and would fill a large one's memory behind a slow step.
const maxStarting = Math.min(4, Math.max(2, availableParallelism()));

export class Pool<Member extends Worker> {
  private readonly make: (order: Order) => Promise<Member>;
  private readonly end: (worker: Member) => void;
  private readonly demands = new Map<string, number>();
  private places: Place<Member>[] = [];
  private restingSize = 0;

  constructor(make: (order: Order) => Promise<Member>, end: (worker: Member) => void) {
    this.make = make;
    this.end = end;
  }

  get hasReady(): boolean {
    return this.places.some(({ ready }) => ready?.isAlive);
  }

  /** The one that is ready first. Only the failure of one that was made for this call is reported. */
  async take(): Promise<Member> {
    const place = this.places.find(({ ready }) => ready) ?? this.places[0];
    if (!place) return this.make({ isHurried: true });
    this.remove(place);
    const worker = await place.worker.catch(() => undefined);
    return worker?.isAlive ? worker : this.take();
  }

  /** For one that was taken, and is still as good as new. */
  putBack(worker: Member): void {
    const place = {
      worker: Promise.resolve(worker),
      canceler: new AbortController(),
      ready: worker,
    };
    this.places.unshift(place);
  }

  /** So many more are about to be taken on behalf of `taker`. */
  expect(taker: string, count: number): void {
    if (count > 0) this.demands.set(taker, count);
    else if (this.demands.delete(taker)) this.trimTo(this.restingSize);
    this.meetDemand();
  }

  /** Makes `size` and keeps `most` while none is expected. Settles once those under way are ready. */
  async restAt(size: number, most = size): Promise<void> {
    this.restingSize = size;
    this.trimTo(most);
    this.refill();
    await Promise.allSettled(this.places.map(({ worker }) => worker));
  }

  /** Ends them all. Whoever still expects some gets new ones. */
  drain(): void {
    this.restingSize = 0;
    this.places.splice(0).forEach((place) => this.discard(place));
  }

  private get demand(): number {
    const total = [...this.demands.values()].reduce((sum, count) => sum + count, 0);
    return Math.min(total, maxStarting);
  }

  private trimTo(size: number): void {
    this.places.splice(Math.max(size, this.demand)).forEach((place) => this.discard(place));
  }

  private meetDemand(): void {
    while (this.places.length < this.demand) this.add(true);
  }

  private refill(): void {
    const starting = (): number => this.places.filter(({ ready }) => !ready).length;
    while (this.places.length < this.restingSize && starting() < maxStarting) this.add(false);
  }

  private add(isHurried: boolean): void {
    const canceler = new AbortController();
    const worker = this.make({ isHurried, signal: canceler.signal });
    const place: Place<Member> = { worker, canceler };
    this.places.push(place);
    worker.then(
      (ready) => {
        place.ready = ready;
        if (!isHurried && this.places.includes(place)) this.refill();
      },
      // It is not made again until someone asks, or a lasting fault would keep a core busy.
      () => this.remove(place),
    );
  }

  private remove(place: Place<Member>): void {
    this.places = this.places.filter((other) => other !== place);
  }

  private discard({ worker, ready, canceler }: Place<Member>): void {
    if (!ready) canceler.abort();
    worker.then(this.end, () => undefined);
  }
}
