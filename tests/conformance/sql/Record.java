import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.formats.json.JsonFormatOptions.MapNullKeyMode;
import org.apache.flink.formats.json.JsonRowDataSerializationSchema;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.api.internal.TableResultInternal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.CloseableIterator;

/**
 * Runs each case's script.sql on an embedded Flink and writes its expected.jsonl. A case with an
 * expected-error.txt is only verified: Flink must reject it with a message containing that word.
 *
 * <p>Usage: Record CASES_DIR NAME_GLOB WATERMARK_INTERVAL (see record.sh).
 */
public final class Record {
    /** A comment, a quoted string or identifier, or any other single character. */
    private static final Pattern TOKEN =
            Pattern.compile("--[^\\n]*|/\\*.*?\\*/|'[^']*'|`[^`]*`|.", Pattern.DOTALL);

    private static final Pattern SET = Pattern.compile("(?i)SET\\s+'([^']*)'\\s*=\\s*'([^']*)'");
    private static final Pattern PATH_OPTION = Pattern.compile("'path'\\s*=\\s*'([^']*)'");

    public static void main(String[] args) throws IOException {
        List<Path> cases = new ArrayList<>();
        try (DirectoryStream<Path> found = Files.newDirectoryStream(Path.of(args[0]), args[1])) {
            found.forEach(cases::add);
        }
        Collections.sort(cases);

        int failed = 0;
        for (Path dir : cases) {
            try {
                System.out.println(dir.getFileName() + ": " + record(dir, args[2]));
            } catch (Exception e) {
                System.out.println(dir.getFileName() + ": FAILED: " + rootMessage(e));
                failed++;
            }
        }
        System.out.println((cases.size() - failed) + " recorded, " + failed + " failed");
        System.exit(failed == 0 && !cases.isEmpty() ? 0 : 1);
    }

    /** Records or verifies one case and returns a one-line summary. */
    private static String record(Path dir, String watermarkInterval) throws Exception {
        Path errorFile = dir.resolve("expected-error.txt");
        if (!Files.exists(errorFile)) {
            Result result = run(dir, watermarkInterval);
            Files.write(dir.resolve("expected.jsonl"), result.rows);
            return result.rows.size() + " rows" + (result.retracted ? ", with retractions" : "");
        }
        String word = Files.readString(errorFile).strip().toLowerCase(Locale.ROOT);
        try {
            run(dir, watermarkInterval);
        } catch (Exception e) {
            for (Throwable t = e; t != null; t = t.getCause()) {
                if (String.valueOf(t.getMessage()).toLowerCase(Locale.ROOT).contains(word)) {
                    return "rejected: " + rootMessage(e);
                }
            }
            throw new IllegalStateException("no '" + word + "' in: " + rootMessage(e));
        }
        throw new IllegalStateException("Flink accepts this script");
    }

    private static Result run(Path dir, String watermarkInterval) throws Exception {
        String script = Files.readString(dir.resolve("script.sql"));
        // Flink takes its mode only when the environment is made.
        TableEnvironment env = newEnvironment(watermarkInterval, script.contains("runtime-mode' = 'batch'"));
        TableResult last = null;
        for (String statement : split(script)) {
            Matcher set = SET.matcher(statement);
            if (set.matches()) {
                env.getConfig().set(set.group(1), set.group(2));
            } else {
                last = env.executeSql(withAbsolutePaths(statement, dir));
            }
        }
        return finalTable(last);
    }

    private static TableEnvironment newEnvironment(String watermarkInterval, boolean batch) {
        Configuration config = new Configuration();
        config.setString("parallelism.default", "1");
        config.setString("table.local-time-zone", "UTC");
        config.setString("pipeline.auto-watermark-interval", watermarkInterval);
        config.setString("restart-strategy.type", "none");
        config.setString("rest.address", "localhost");
        config.setString("rest.bind-address", "localhost");
        config.setString("jobmanager.bind-host", "localhost");
        config.setString("taskmanager.bind-host", "localhost");
        config.setString("taskmanager.host", "localhost");
        config.setString("execution.runtime-mode", batch ? "BATCH" : "STREAMING");
        return TableEnvironment.create(EnvironmentSettings.newInstance().withConfiguration(config).build());
    }

    /** Splits a script at its semicolons and drops the comments. */
    private static List<String> split(String script) {
        List<String> statements = new ArrayList<>();
        StringBuilder current = new StringBuilder();
        Matcher tokens = TOKEN.matcher(script);
        while (tokens.find()) {
            String token = tokens.group();
            if (token.equals(";")) {
                statements.add(current.toString().strip());
                current.setLength(0);
            } else {
                current.append(token.startsWith("--") || token.startsWith("/*") ? " " : token);
            }
        }
        statements.add(current.toString().strip());
        statements.removeIf(String::isEmpty);
        return statements;
    }

    private static String withAbsolutePaths(String statement, Path dir) {
        return PATH_OPTION.matcher(statement).replaceAll(option -> {
            Path file = dir.resolve(option.group(1)).toAbsolutePath().normalize();
            return Matcher.quoteReplacement("'path' = 'file://" + file + "'");
        });
    }

    /** Applies the changelog. Rows are spelled by Flink's own 'json' format, then sorted. */
    private static Result finalTable(TableResult table) throws Exception {
        RowType type = (RowType) table.getResolvedSchema().toSourceRowDataType().getLogicalType();
        JsonRowDataSerializationSchema json = new JsonRowDataSerializationSchema(
                type, TimestampFormat.SQL, MapNullKeyMode.FAIL, "null", false, false);
        json.open(null);

        Result result = new Result();
        try (CloseableIterator<RowData> changes = ((TableResultInternal) table).collectInternal()) {
            while (changes.hasNext()) {
                RowData change = changes.next();
                String row = new String(json.serialize(change), StandardCharsets.UTF_8);
                RowKind kind = change.getRowKind();
                if (kind == RowKind.INSERT || kind == RowKind.UPDATE_AFTER) {
                    result.rows.add(row);
                } else if (result.rows.remove(row)) {
                    result.retracted = true;
                } else {
                    throw new IllegalStateException("retraction of an absent row: " + row);
                }
            }
        }
        Collections.sort(result.rows);
        return result;
    }

    private static String rootMessage(Throwable error) {
        while (error.getCause() != null) {
            error = error.getCause();
        }
        return error.toString().lines().findFirst().orElse("");
    }

    private static final class Result {
        final List<String> rows = new ArrayList<>();
        boolean retracted;
    }
}
