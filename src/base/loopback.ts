/** Whether a host is this machine. An IPv6 address may be in brackets, as it is in a URL. */
export function isLoopback(host: string): boolean {
  return /^(localhost\.?|127(\.\d+){1,3}|::1|\[::1\])$/i.test(host);
}
