export type { TestLog, TestTransaction } from "./branch.ts";
export { addressStorageContract } from "./contract/address-storage-contract.ts";
export type { ContractCheck } from "./contract/check.ts";
export { checkpointStoreContract } from "./contract/checkpoint-store-contract.ts";
export { outboxContract } from "./contract/outbox-contract.ts";
export { type SessionSubject, sessionContract } from "./contract/session-contract.ts";
export {
  createTestChain,
  type TestChain,
  type TestChainOptions,
  type TestPayment,
  type TestTransfer,
  testAddress,
} from "./create-test-chain.ts";
export { type NodeBehaviour, type Refusal, RefusalError } from "./rpc-methods.ts";
export type { TestServer } from "./serve-node.ts";
export type { Interceptor, TestNode, TestRequest, TestSnapshot } from "./test-node.ts";
