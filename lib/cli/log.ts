import { type DestinationStream, type Logger, pino } from "pino";

export function createLog(destination: DestinationStream): Logger {
  const level = process.env.BERTH_LOG_LEVEL ?? "info";
  return pino({ level, base: null, timestamp: pino.stdTimeFunctions.isoTime }, destination);
}
