export { type AddressFeed, type BookProgress, isMisdated, UNREAD_BOOK, watchedUntil } from "./adapters/address-feed.ts";
export { ambientContext } from "./adapters/ambient-context.ts";
export type { Baseline, Books, Difference, Notes, Reconciliation, RecordedTransfer } from "./adapters/books.ts";
export { repeatable, repeatableSource } from "./adapters/create-source.ts";
export { memoryCheckpointStore } from "./adapters/memory-checkpoint-store.ts";
export {
  assertCanonical,
  type BlockHeader,
  type BlockTag,
  cacheHeaders,
  type JsonRpcClient,
  type PlainProvider,
  type Provider,
  parseHeader,
  parseQuantity,
  type RawRequest,
  rawRequestOf,
  requireHeader,
  toQuantity,
  toWholeNumber,
} from "./adapters/provider.ts";
export type { BlockRange, ScanContext } from "./adapters/scan.ts";
export type { Answer, Audit, Pushes, Scan, Source, SourceSettings } from "./adapters/source.ts";
export type { Change, CheckpointStore, Commit, StoreRecords, StoreSession } from "./adapters/store.ts";
export { type CatchUpOptions, type ChainWatcher, createChainWatcher, type RunOptions } from "./create-chain-watcher.ts";
export { createOperator, type Operator } from "./create-operator.ts";
export { lastReconciliation } from "./jobs/auditor.ts";
export { type Checkpoint, floorOf } from "./memory/checkpoint.ts";
export { CoveredEntries } from "./memory/covered-entries.ts";
export {
  EVENT_STATES,
  type EventQuery,
  eventKey,
  isUnmarked,
  type RememberedEvent,
  transactionKey,
  upgradeEvent,
} from "./memory/event.ts";
export { unitOf } from "./memory/identity.ts";
export { parseCheckpoint } from "./memory/parse-checkpoint.ts";
export { createLogIds, digestOfText, isLogId, transactionIn } from "./records/event-id.ts";
export type { Reconfiguration } from "./run/requester.ts";
export {
  type ChainWatcherOptions,
  type FinalContext,
  type HandleContext,
  type LoopOptions,
  loopOptions,
  type Reorg,
  type RevertContext,
  type VerifiedBlock,
} from "./settings.ts";
export type { TransactionCheck } from "./stages/check-transaction.ts";
export type { WatcherEvents } from "./status/monitor.ts";
export {
  type JobStatus,
  type StoredStatus,
  stuckJobsAlert,
  type WatcherState,
  type WatcherStatus,
} from "./status/status.ts";
export { abortable, childSignal, onAbort } from "./support/cancellation.ts";
export { createEmitter, type Emitter, type Subscribe } from "./support/emitter.ts";
export { ChainWatcherError, type ErrorCode, guarded, hasCode, wrapError } from "./support/errors.ts";
export { groupBy } from "./support/group-by.ts";
export { LearnedLimit } from "./support/learned-limit.ts";
export { defaultLogger, type Logger } from "./support/logger.ts";
export { aFunction, milliseconds, parseOptions, wholeNumber } from "./support/parse-options.ts";
export { createRedactor, describeError, redactorOf } from "./support/redact.ts";
export { createService, runTogether, type Service } from "./support/service.ts";
export { addSpan, contains, lengthOf, removeSpan, type Span } from "./support/spans.ts";
export { Alarm, backoffMs, createBreather, type MaybePromise, pause, TokenBucket } from "./support/timing.ts";
export { REPLICA_LAG } from "./tip/chain-view.ts";
