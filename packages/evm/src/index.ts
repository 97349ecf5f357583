export { addressProblem, addressToTopic, parseAddress, quoteAddress } from "./addresses/address.ts";
export {
  type AddressBook,
  type AddressChange,
  type AddressInput,
  type AddressStorage,
  createAddressBook,
  isListed,
  labelProblem,
  MAX_ADDRESSES,
  toIterable,
  type WatchedAddress,
} from "./addresses/address-book.ts";
export { memoryAddressBook } from "./addresses/memory-address-book.ts";
export { doctor } from "./doctor/doctor.ts";
export type { DoctorCheck, DoctorReport } from "./doctor/report.ts";
export type { DoctorOptions } from "./doctor/settings.ts";
export { chunk } from "./logs/log-query.ts";
export type { Hex, Log } from "./logs/parse-logs.ts";
export { causeOf, isLoopback, parseHttpUrl, parseRetryAfter } from "./net/http.ts";
export { createHttpClient, type HttpReply } from "./net/http-client.ts";
export { ownTurn } from "./net/own-turn.ts";
export { type ReconcileOptions, reconcile } from "./reconcile/reconcile.ts";
export {
  addressesSchema,
  type EndpointInput,
  headersSchema,
  MAX_ENDPOINTS,
  spansHosts,
} from "./rpc/endpoint-address.ts";
export { type RpcProvider, type RpcProviderOptions, rpcProvider } from "./rpc/rpc-provider.ts";
export { type Erc20ScanOptions, erc20Scan, type TransferScan } from "./scans/erc20-scan.ts";
export {
  type LogScan,
  type LogScanOptions,
  logScan,
  type ScannedLog,
} from "./scans/log-scan.ts";
export {
  namedToken,
  TOKEN_NAMES,
  type Token,
  type TokenInput,
  type TokenName,
  tokenAt,
  usdcAddress,
} from "./scans/tokens.ts";
export { type TopicFilter, topicFilterSchema } from "./scans/topic-filter.ts";
export { formatAmount, TRANSFER_TOPIC, type Transfer, type TransferDirection } from "./scans/transfer.ts";
export type { DirectionFilter } from "./scans/transfer-queries.ts";
export { BASE_CHAIN_ID, type UsdcTransfer, usdcBaseScan } from "./scans/usdc-base-scan.ts";
