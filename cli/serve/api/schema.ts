/**
 * The part of Dagster's GraphQL schema that a backend needs. Dagster's client selects on old names
 * that have become interfaces, and on errors that never occur here, so those are declared too.
 */
import { buildSchema } from "graphql";

export const schema = buildSchema(`
  type Query {
    repositoriesOrError: RepositoriesOrError!
    runOrError(runId: ID!): RunOrError!
    pipelineRunOrError(runId: ID!): RunOrError!
    runsOrError(cursor: String, limit: Int): RunsOrError!
  }

  type Mutation {
    launchRun(executionParams: ExecutionParams!): LaunchRunResult!
    launchPipelineExecution(executionParams: ExecutionParams!): LaunchRunResult!
    terminateRun(runId: String!): TerminateRunResult!
    terminateRuns(runIds: [String!]!): TerminateRunsResultOrError!
    reloadRepositoryLocation(repositoryLocationName: String!): ReloadRepositoryLocationMutationResult!
  }

  interface Error { message: String! }
  type PythonError implements Error { message: String! stack: [String!]! }
  type UnauthorizedError implements Error { message: String! }

  union RepositoriesOrError = RepositoryConnection | PythonError
  type RepositoryConnection { nodes: [Repository!]! }
  type Repository { name: String! location: RepositoryLocation! jobs: [Job!]! pipelines: [Job!]! }
  type RepositoryLocation { name: String! isReloadSupported: Boolean! repositories: [Repository!]! }
  type Job { name: String! description: String }

  union ReloadRepositoryLocationMutationResult =
    WorkspaceLocationEntry | ReloadNotSupported | RepositoryLocationNotFound | PythonError
  type WorkspaceLocationEntry { name: String! locationOrLoadError: RepositoryLocationOrLoadError }
  union RepositoryLocationOrLoadError = RepositoryLocation | PythonError
  type ReloadNotSupported implements Error { message: String! }
  type RepositoryLocationNotFound implements Error { message: String! }

  enum RunStatus { QUEUED NOT_STARTED MANAGED STARTING STARTED SUCCESS FAILURE CANCELING CANCELED }
  interface PipelineRun { id: ID! runId: String! status: RunStatus! }
  type Run implements PipelineRun {
    id: ID!
    runId: String!
    status: RunStatus!
    jobName: String!
    tags: [PipelineTag!]!
    startTime: Float
    endTime: Float
  }
  type PipelineTag { key: String! value: String! }
  union RunOrError = Run | RunNotFoundError | PythonError
  interface PipelineRunNotFoundError implements Error { runId: String! message: String! }
  type RunNotFoundError implements PipelineRunNotFoundError & Error { runId: String! message: String! }
  union RunsOrError = Runs | PythonError
  type Runs { results: [Run!]! }

  scalar RunConfigData
  input ExecutionParams {
    selector: JobOrPipelineSelector!
    runConfigData: RunConfigData
    mode: String
    preset: String
    executionMetadata: ExecutionMetadata
  }
  input JobOrPipelineSelector {
    repositoryLocationName: String!
    repositoryName: String!
    jobName: String
    pipelineName: String
    solidSelection: [String!]
    assetSelection: [AssetKeyInput!]
  }
  input AssetKeyInput { path: [String!]! }
  input ExecutionMetadata { tags: [ExecutionTag!] }
  input ExecutionTag { key: String! value: String! }

  union LaunchRunResult =
    LaunchRunSuccess | RunConfigValidationInvalid | PipelineNotFoundError | PythonError
    | InvalidStepError | InvalidOutputError | ConflictingExecutionParamsError
    | PresetNotFoundError | RunConflict | UnauthorizedError
  interface LaunchPipelineRunSuccess { run: Run! }
  type LaunchRunSuccess implements LaunchPipelineRunSuccess { run: Run! }
  interface PipelineConfigValidationInvalid { errors: [PipelineConfigValidationError!]! }
  type RunConfigValidationInvalid implements PipelineConfigValidationInvalid {
    errors: [PipelineConfigValidationError!]!
  }
  type PipelineConfigValidationError { message: String! path: [String!]! reason: EvaluationErrorReason! }
  enum EvaluationErrorReason { MISSING_REQUIRED_FIELD RUNTIME_TYPE_MISMATCH }
  type PipelineNotFoundError implements Error { message: String! }
  type InvalidStepError { invalidStepKey: String! }
  type InvalidOutputError { stepKey: String! invalidOutputName: String! }
  type ConflictingExecutionParamsError implements Error { message: String! }
  type PresetNotFoundError implements Error { message: String! }
  interface PipelineRunConflict { message: String! }
  type RunConflict implements PipelineRunConflict & Error { message: String! }

  union TerminateRunResult =
    TerminateRunSuccess | TerminateRunFailure | RunNotFoundError | UnauthorizedError | PythonError
  type TerminateRunSuccess { run: Run! }
  type TerminateRunFailure { run: Run! message: String! }
  union TerminateRunsResultOrError = TerminateRunsResult | PythonError
  type TerminateRunsResult { terminateRunResults: [TerminateRunResult!]! }
`);
