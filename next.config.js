/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  devIndicators: false,
  agentRules: false,
  // `npm run typecheck` covers the whole project; doing it again would double the build's time.
  typescript: { ignoreBuildErrors: true },
};

export default config;
