/**
 * What nearly every page loads goes into two files, instead of a dozen that also repeat each other.
 * They compress better, and a browser fetches only six at once.
 */
function sharedChunk(name, test) {
  return {
    name,
    test,
    type: /^javascript/,
    chunks: "initial",
    minChunks: 20,
    minSize: 0,
    priority: 50,
  };
}

/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  devIndicators: false,
  // Next would otherwise write files of its own into the project.
  agentRules: false,
  experimental: {
    agentUpgrade: false,
    // A link that is followed while offline waits, instead of leading to the browser's error page.
    useOffline: true,
  },
  // `npm run typecheck` covers the whole project; doing it again would double the build's time.
  typescript: { ignoreBuildErrors: true },
  webpack(webpackConfig, { isServer, dev }) {
    if (!isServer && !dev)
      Object.assign(webpackConfig.optimization.splitChunks.cacheGroups, {
        libraries: sharedChunk("libraries", /node_modules/),
        console: sharedChunk("console", ({ resource }) => !resource?.includes("node_modules")),
      });
    return webpackConfig;
  },
};

export default config;
