#include "core/platform/windows/process_tree.h"

#include "core/platform/windows_command_line.h"

#include <QDir>
#include <QScopeGuard>

#include <array>
#include <vector>

namespace toolsluice::platform {

namespace {

/// PROC_THREAD_ATTRIBUTE_JOB_LIST, which mingw's headers lack.
constexpr DWORD_PTR jobListAttribute = 0x0002000D;

struct ProcessCommand {
    QString program;
    QString line;
};

QString systemFolder() {
    std::array<wchar_t, MAX_PATH> folder{};
    return QString::fromWCharArray(folder.data(), GetSystemDirectoryW(folder.data(), folder.size()));
}

/// CreateProcess would start cmd.exe for a batch file too, but leave the arguments to be read as commands.
Result<ProcessCommand> commandFor(Launch& launch) {
    const QString program = QDir::toNativeSeparators(launch.program);
    if (!isBatchFile(program)) {
        return ProcessCommand{program, programCommandLine(program, launch.arguments)};
    }
    launch.environment.insert(percentVariable, "%");
    return batchCommandLine(program, launch.arguments).map([](const QString& line) {
        return ProcessCommand{systemFolder() + R"(\cmd.exe)", line};
    });
}

std::wstring environmentBlock(QProcessEnvironment environment) {
    // Without it, no program can open a socket.
    if (!environment.contains("SystemRoot")) {
        environment.insert("SystemRoot", systemFolder().section('\\', 0, -2));
    }
    QStringList variables = environment.toStringList();
    variables.sort(Qt::CaseInsensitive);
    return (variables.join(QChar(0)) + QChar(0)).toStdWString();
}

win32::Handle makeKillingJob() {
    win32::Handle job(CreateJobObjectW(nullptr, nullptr));
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    // A server that asks outright to start a process outside the job would otherwise fail.
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_BREAKAWAY_OK;
    return SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof(limits)) != 0
               ? std::move(job)
               : win32::Handle();
}

/// The child is in the job from its first moment, and inherits only its three streams.
Result<win32::Handle> createProcess(const ProcessCommand& command, const Launch& launch, HANDLE job,
                                    std::array<HANDLE, 3> streams) {
    for (HANDLE stream : streams) {
        SetHandleInformation(stream, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    }
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(nullptr, 2, 0, &size);
    std::vector<std::byte> memory(size);
    auto* attributes = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(memory.data());
    InitializeProcThreadAttributeList(attributes, 2, 0, &size);
    const auto deleteAttributes = qScopeGuard([&] { DeleteProcThreadAttributeList(attributes); });
    STARTUPINFOEXW startup{.StartupInfo = {.cb = sizeof(startup),
                                           .dwFlags = STARTF_USESTDHANDLES,
                                           .hStdInput = streams[0],
                                           .hStdOutput = streams[1],
                                           .hStdError = streams[2]},
                           .lpAttributeList = attributes};
    const std::wstring program = command.program.toStdWString();
    std::wstring line = command.line.toStdWString();
    std::wstring variables = environmentBlock(launch.environment);
    const std::wstring folder = QDir::toNativeSeparators(QDir(launch.folder).absolutePath()).toStdWString();
    PROCESS_INFORMATION process{};
    const bool isStarted =
        job != nullptr &&
        UpdateProcThreadAttribute(attributes, 0, jobListAttribute, static_cast<void*>(&job), sizeof(job),
                                  nullptr, nullptr) != 0 &&
        UpdateProcThreadAttribute(attributes, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  static_cast<void*>(streams.data()), sizeof(streams), nullptr,
                                  nullptr) != 0 &&
        CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE,
                       CREATE_NO_WINDOW | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT,
                       variables.data(), folder.c_str(), &startup.StartupInfo, &process) != 0;
    if (!isStarted) {
        const QString cause = win32::errorText();
        return failure(QString("Cannot start %1 (%2).").arg(launch.program, cause));
    }
    const win32::Handle thread(process.hThread);
    return win32::Handle(process.hProcess);
}

} // namespace

ProcessTree::~ProcessTree() {
    if (m_wait != nullptr) {
        // This waits for a callback that is under way.
        UnregisterWaitEx(m_wait, INVALID_HANDLE_VALUE);
    }
    release();
    if (m_process.isOpen()) {
        constexpr DWORD timeoutMs = 5000;
        WaitForSingleObject(m_process.get(), timeoutMs);
    }
}

Result<> ProcessTree::start(const Launch& /*asked*/, Launch found, const std::array<Descriptor, 3>& streams) {
    const Result<ProcessCommand> command = commandFor(found);
    if (!command) {
        return failure(command.error());
    }
    m_job = makeKillingJob();
    Result<win32::Handle> process =
        createProcess(*command, found, m_job.get(), {streams[0].get(), streams[1].get(), streams[2].get()});
    if (!process) {
        return failure(process.error());
    }
    m_process = std::move(*process);
    const WAITORTIMERCALLBACK onExit = [](void* tree, BOOLEAN /*hasTimedOut*/) {
        QMetaObject::invokeMethod(static_cast<ProcessTree*>(tree), &ProcessTree::reportExit,
                                  Qt::QueuedConnection);
    };
    if (RegisterWaitForSingleObject(&m_wait, m_process.get(), onExit, this, INFINITE, WT_EXECUTEONLYONCE) ==
        0) {
        return failure("Cannot watch over the server (" + win32::errorText() + ").");
    }
    return {};
}

void ProcessTree::kill() const {
    if (m_job.isOpen()) {
        TerminateJobObject(m_job.get(), 1);
    }
}

void ProcessTree::release() {
    kill();
    m_job = {};
}

void ProcessTree::reportExit() {
    DWORD code = 0;
    GetExitCodeProcess(m_process.get(), &code);
    emit childEnded({.kind = ChildExit::Kind::Exited, .code = static_cast<int>(code)});
}

} // namespace toolsluice::platform
