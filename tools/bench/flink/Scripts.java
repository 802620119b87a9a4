import java.io.BufferedOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Scanner;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;

/**
 * Runs the SQL scripts whose paths come on standard input, all in this JVM, and answers each with the seconds that its
 * job took. What SCRIPT prints goes to SCRIPT.out. The argument is a folder for checkpoints.
 */
public final class Scripts {
    public static void main(String[] args) throws Exception {
        PrintStream answers = System.out;
        for (var paths = new Scanner(System.in); paths.hasNextLine(); System.gc()) {
            String path = paths.nextLine();
            try (var printed = new PrintStream(new BufferedOutputStream(Files.newOutputStream(Path.of(path + ".out"))))) {
                System.setOut(printed);
                var job = run(Files.readString(Path.of(path)), args[0]).getJobClient().orElseThrow();
                long millis = job.getJobExecutionResult().get().getNetRuntime();
                printed.flush();
                answers.println(millis / 1000.0);
            }
        }
        System.exit(0);
    }

    private static TableResult run(String script, String checkpoints) {
        var tables = TableEnvironment.create(Peer.configuration(Map.of("parallelism", "2", "checkpoints", checkpoints)));
        tables.getConfig().set("table.local-time-zone", "UTC");
        TableResult last = null;
        for (String statement : script.replaceAll("(?m)^--.*$", "").strip().split(";\\s*")) {
            String[] quoted = statement.split("'");
            if (statement.startsWith("SET")) tables.getConfig().set(quoted[1], quoted[3]);
            else last = tables.executeSql(statement);
        }
        return last;
    }
}
