// Choosing a model: find those that the user has, pull one, and make one the default once it has proved that it sees.
export { type Candidate, nameOf, vendorOf } from './setup/candidate.ts';
export {
  BUILTIN_CANDIDATE,
  type FindOptions,
  type Found,
  findModels,
  type OllamaServer,
  type PullOffer,
  type Skipped,
} from './setup/find.ts';
export { pullModel } from './setup/pull.ts';
export { shortlist } from './setup/recommend.ts';
export { type Chosen, type Rejected, useModel } from './setup/use.ts';
