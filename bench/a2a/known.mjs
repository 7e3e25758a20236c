// The cases that fail, by a part of their names, and why.
export const KNOWN = {
  '1.0': [
    {
      reason:
        'The case wants a text file, data or a bare message for an answer, and ours is a task with text and pictures.',
      cases: ['TestFileArtifact', 'TestFileUrlArtifact', 'TestDataArtifact', 'TestMessageResponse'],
    },
    {
      reason: 'The kit asks for the card without A2A-Version, and so gets the fields of 0.3 too.',
      cases: ['test_agent_card_validates_against_schema'],
    },
  ],
  0.3: [
    {
      reason: 'The case sends a second message to a task that has ended.',
      cases: [
        'test_message_send_continue_task',
        'test_task_history_length',
        'test_message_send_continue_with_contextid',
        'test_partial_update_recovery',
      ],
    },
    {
      reason: 'The case expects a task that still runs after message/send, without blocking: false.',
      cases: [
        'test_tasks_cancel_valid',
        'test_core_method_mapping_compliance',
        'test_task_state_transitions',
        'test_task_cancel_state_handling',
      ],
    },
    {
      reason: 'We accept a message without a role, and a text part of an unknown type.',
      cases: ['test_missing_required_message_fields', 'test_unsupported_part_kind'],
    },
    {
      reason: 'A stream that cannot start gets a plain JSON-RPC error.',
      cases: ['test_tasks_resubscribe_nonexistent'],
    },
    {
      reason: 'The case looks for the card at the JSON-RPC address, or asks for an extended one.',
      cases: ['test_public_agent_card_access_control', 'test_agent_card_access_equivalence'],
    },
    {
      reason: 'The case takes a loopback address, and a scheme named "token", for secrets.',
      cases: ['test_sensitive_information_protection'],
    },
    {
      reason: 'The case sends a whole request as the name of the method.',
      cases: ['test_invalid_method_error_validation'],
    },
  ],
};
