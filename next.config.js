/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  devIndicators: false,
  // Next would otherwise write files of its own into the project.
  agentRules: false,
  experimental: { agentUpgrade: false },
  // `npm run typecheck` covers the whole project; doing it again would double the build's time.
  typescript: { ignoreBuildErrors: true },
};

export default config;
