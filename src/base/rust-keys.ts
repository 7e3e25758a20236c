// The keys that only the Rust program MUR reads. Its files open here without a warning.
import { keyList } from './unknown-keys.ts';
import type { KeyTable } from './yaml-keys.ts';

export const RUST_MODELS_KEYS: KeyTable = {
  '': ['roles'],
  'models.*': keyList(`params vendor tier billing input_cost_per_1k output_cost_per_1k cache_read_cost_per_1k
    cache_write_cost_per_1k cost_per_1k_tokens priced_at catalog_verified`),
};

export const RUST_CONFIG_KEYS: KeyTable = {
  '': keyList(`embedding llm retrieval paths server community conversations sync storage sources_global sleep_cycle
    skills skill_llm cross_agent nudge mobile_relay session harvest cc_proxy cli parallel_jobs federation_snapshot
    memory fleet_run open_items fleet update runs capture limits notifications monitor_resolver triage attribution
    scratch search`),
  models: keyList('fallback_chain retry routing smart'),
};

export const RUST_PROFILE_KEYS: KeyTable = {
  '': keyList(`id name display_name role effort version persona model fallback_chain routing smart skills
    installed_skills disabled_skills secrets addons capabilities notifications retry lifecycle identity file_transfer
    deployment companion hitl voice hooks trusted_peers created_at updated_at appearance federation file_actions
    action_pipeline requires_programs requires_capabilities`),
  entitlements: keyList('processes syscalls limits llm fail_closed_on_sandbox_error ssh'),
  'entitlements.filesystem': keyList('write no_delete'),
  'entitlements.network': ['inbound'],
  'entitlements.network.outbound': keyList('mode allow_ports protocols resolve_dns'),
  'entitlements.tools.*': keyList('risk bypass_builtin_tier_floor'),
  communication: ['accepts_from'],
  transport: keyList('stdio socket tcp webhook'),
  'mcp_servers.*': keyList(`binary_sha256 description_hash publisher installed_at network auth requires_programs
    state_paths package kind project`),
  limits: keyList('deadline stuck cost_usd'),
};
