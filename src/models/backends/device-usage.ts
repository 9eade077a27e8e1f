/** The counts are since the backend started. */
export interface DeviceUsage {
  readonly allocatedBytes: number;
  readonly peakBytesInUse: number;
  readonly dispatches: number;
  readonly uploads: number;
  readonly reads: number;
}
