# shellcheck shell=bash
# Prettier, ESLint and TypeScript for the dashboard's page, installed under build/. They need Node.js 26.
# Source it from the top of the checkout.

page_tools=build/page_lint

install_page_tools() {
  mkdir -p $page_tools
  cp tools/page_lint/{package.json,package-lock.json,eslint.config.js} $page_tools
  cmp -s $page_tools/package-lock.json $page_tools/installed.json && return
  npm ci --engine-strict --prefix $page_tools --ignore-scripts --no-audit --no-fund --loglevel error
  cp $page_tools/package-lock.json $page_tools/installed.json
}

# run_prettier --check|--write FILE...
run_prettier() {
  $page_tools/node_modules/.bin/prettier --print-width 120 --single-quote --log-level warn "$@"
}

run_eslint() {
  $page_tools/node_modules/.bin/eslint --config $page_tools/eslint.config.js "$@"
}

run_tsc() {
  $page_tools/node_modules/.bin/tsc --allowJs --checkJs --strict --noEmit --skipLibCheck --target es2024 \
    --module es2022 --moduleResolution bundler --lib es2024,dom,dom.iterable \
    --incremental --tsBuildInfoFile $page_tools/checked.json "$@"
}
