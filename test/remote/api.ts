import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { dedent, type Project } from "../support/project.ts";
import { generously, type Cluster } from "./cluster.ts";

export function apiTests(cluster: Cluster) {
  let server: ReturnType<Project["start"]>;
  let url: URL;
  let token: string;

  beforeAll(async () => {
    server = cluster.project.start(["serve", "--http", "0", "-f", "definitions.py"]);
    await vi.waitFor(() => expect(server.output).toContain("ready"), generously);
    url = new URL(/http:\S+/.exec(server.output)![0]);
    token = /token: (\S+)/.exec(server.output)![1]!;
  });
  afterAll(async () => {
    server.child.kill();
    await server.exit;
  });

  const ask = (query: string, authorization = `Bearer ${token}`) =>
    fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", authorization },
      body: JSON.stringify({ query }),
    });

  test("Dagster's own client launches, reads and terminates runs", async () => {
    const script = dedent(`
      import sys, time
      from dagster_graphql import DagsterGraphQLClient, DagsterGraphQLClientError

      client = DagsterGraphQLClient("127.0.0.1", int(sys.argv[1]), headers={"Authorization": f"Bearer {sys.argv[2]}"})

      def ending(run):
          while (status := client.get_run_status(run).name) in ("STARTED", "CANCELING"):
              time.sleep(0.1)
          return status

      def refusal(call, *args):
          try:
              call(*args)
          except DagsterGraphQLClientError as error:
              return error.args[0]

      config = {"ops": {"greet": {"config": {"name": "backend"}}}}
      print(ending(client.submit_job_execution("greeting", run_config=config, tags={"who": "me"})))
      print(ending(client.submit_job_execution("__ASSET_JOB", asset_selection=["local"])))
      runs = [client.submit_job_execution("api") for _ in range(2)]
      print(client.get_run_status(runs[0]).name)
      client.terminate_run(runs[0])
      client.terminate_runs(runs[1:])
      print(*map(ending, runs))
      print(refusal(client.terminate_run, runs[0]))
      print(refusal(client.terminate_run, "none"), refusal(client.get_run_status, "none"))
      print(refusal(client.submit_job_execution, "greeting"))
      print(refusal(client.submit_job_execution, "none"))
      print(refusal(client.submit_job_execution, "none", "definitions.py", "__repository__"))
      print(client.reload_repository_location("definitions.py").status.name)`);
    const printed = await cluster.project.runPython("-c", script, url.port, token);
    expect(printed.split("\n")).toEqual([
      "SUCCESS",
      "SUCCESS",
      "STARTED",
      "CANCELED CANCELED",
      "TerminateRunFailure",
      "RunNotFoundError RunNotFoundError",
      "RunConfigValidationInvalid",
      "JobNotFoundError",
      "PipelineNotFoundError",
      "SUCCESS",
    ]);
    expect(cluster.notes("hello backend")).toHaveLength(1);

    const latest = await ask("{ runsOrError(limit: 4) { ... on Runs { results { jobName } } } }");
    const names = ["api", "api", "__ASSET_JOB", "greeting"].map((jobName) => ({ jobName }));
    expect(await latest.json()).toEqual({ data: { runsOrError: { results: names } } });
  });

  test("numbers that are written in the query reach the run as they are", async () => {
    const response = await ask(`mutation {
      launchRun(executionParams: {
        selector: {repositoryLocationName: "definitions.py", repositoryName: "__repository__", jobName: "greeting"}
        runConfigData: {ops: {greet: {config: {name: "inline", extras: [9007199254740993, 1.0, 7, 0.5]}}}}
      }) { ... on LaunchRunSuccess { run { runId } } }
    }`);
    const { data } = await response.json();
    expect(await cluster.outcome(data.launchRun.run.runId)).toBe("succeeded");
    expect(cluster.notes("hello inline")).toEqual(["hello inline [9007199254740993, 1.0, 7, 0.5]"]);
  });

  test("it answers only to its token", async () => {
    const statuses = await Promise.all(
      ["", "Bearer ", "Bearer wrong", `Bearer ${token}`].map(
        async (header) => (await ask("{ __typename }", header)).status,
      ),
    );
    expect(statuses).toEqual([401, 401, 401, 200]);
  });
}
