import { type DestinationStream, levels, type Logger, pino } from "pino";
import { UsageError } from "../exit";

export function createLog(destination: DestinationStream): Logger {
  const level = process.env.BERTH_LOG_LEVEL?.toLowerCase() || "info";
  const known = [...Object.keys(levels.values), "silent"];
  if (!known.includes(level))
    throw new UsageError(`BERTH_LOG_LEVEL must be one of ${known.join(", ")}, not "${level}".`);
  return pino({ level, base: null, timestamp: pino.stdTimeFunctions.isoTime }, destination);
}
