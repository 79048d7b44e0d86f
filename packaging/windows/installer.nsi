; Installs for one user and needs no administrator, so the uninstaller runs as the user whose clients it restores.
; makensis gets VERSION, FOLDER (what `cmake --install` made) and OUTPUT.
Target amd64-unicode
!include LogicLib.nsh
!include MUI2.nsh
!include WinMessages.nsh
!include WordFunc.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Toolsluice"

Name "Toolsluice"
OutFile "${OUTPUT}"
RequestExecutionLevel user
ManifestDPIAware true
BrandingText "Toolsluice ${VERSION}"
SetCompressor /SOLID lzma
; Protected clients name this folder, so an upgrade keeps it.
InstallDir "$LOCALAPPDATA\Programs\Toolsluice"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" "InstallLocation"

!define MUI_ICON "toolsluice.ico"
!define MUI_UNICON "toolsluice.ico"
!define MUI_WELCOMEPAGE_TEXT "Toolsluice lets you say what AI agents may do with their tools, and enforces it.$\n$\n\
    It will be installed for you alone, in $INSTDIR. That folder is added to your PATH."
!define MUI_FINISHPAGE_RUN "$INSTDIR\toolsluice-desktop.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Your MCP clients will first be restored, so that their servers start without \
    Toolsluice. Restart them afterwards. Your policies and the log are kept."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE "English"

!macro CloseApp
    nsExec::Exec '"$SYSDIR\taskkill.exe" /f /im toolsluice-desktop.exe'
    Pop $0
!macroend

; A running gateway keeps its files from being replaced or deleted, but not from being moved.
!macro MoveAside folder pattern
    FindFirst $0 $1 "$INSTDIR\${folder}\${pattern}"
    ${DoWhile} $1 != ""
        Delete "$INSTDIR\${folder}\$1"
        ${If} ${FileExists} "$INSTDIR\${folder}\$1"
            CreateDirectory "$INSTDIR\replaced"
            GetTempFileName $2 "$INSTDIR\replaced"
            Delete $2
            Rename "$INSTDIR\${folder}\$1" $2
        ${EndIf}
        FindNext $0 $1
    ${Loop}
    FindClose $0
!macroend

!macro RemovePrograms
    RMDir /r "$INSTDIR\replaced"
    !insertmacro MoveAside . toolsluice*.exe
    !insertmacro MoveAside . *.dll
    !insertmacro MoveAside platforms *.dll
    !insertmacro MoveAside tls *.dll
    RMDir /r "$INSTDIR\docs"
!macroend

; `sign` is + or -. NSIS reads a long text as an empty one, so a PATH that it cannot hold is left alone.
!macro ChangePath sign
    ReadRegStr $0 HKCU Environment Path
    StrLen $1 "$0;$INSTDIR"
    StrCpy $2 0
    ${Do}
        EnumRegValue $3 HKCU Environment $2
        IntOp $2 $2 + 1
        ${If} $3 == "Path"
            ${Break}
        ${EndIf}
    ${LoopUntil} $3 == ""
    ${If} $1 >= 1000
    ${OrIf} "$3:$0" == "Path:"
        DetailPrint "Your PATH was left as it is."
    ${Else}
        ${WordAdd} $0 ";" "${sign}$INSTDIR" $0
        WriteRegExpandStr HKCU Environment Path $0
        SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
    ${EndIf}
!macroend

Section
    ; Only a folder of our own may be emptied.
    ${If} ${FileExists} "$INSTDIR\toolsluice.exe"
        !insertmacro CloseApp
        !insertmacro RemovePrograms
    ${EndIf}
    SetOutPath "$INSTDIR"
    File /r "${FOLDER}\*"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    CreateShortcut "$SMPROGRAMS\Toolsluice.lnk" "$INSTDIR\toolsluice-desktop.exe"
    !insertmacro ChangePath +
    WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayName" "Toolsluice"
    WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayVersion" "${VERSION}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayIcon" "$INSTDIR\toolsluice-desktop.exe"
    WriteRegStr HKCU "${UNINSTALL_KEY}" "InstallLocation" "$INSTDIR"
    WriteRegStr HKCU "${UNINSTALL_KEY}" "UninstallString" '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${UNINSTALL_KEY}" "QuietUninstallString" '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoModify" 1
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoRepair" 1
SectionEnd

Section Uninstall
    ; A protected server does not start without the program, and a hook then blocks every call.
    nsExec::ExecToStack '"$INSTDIR\toolsluice.exe" clients restore'
    Pop $0
    Pop $1
    ${If} $0 != 0
        MessageBox MB_YESNO|MB_ICONEXCLAMATION|MB_DEFBUTTON2 "Not every client could be restored:$\n$\n$1$\n$\n\
            Their servers will not start without Toolsluice. Remove it all the same?" /SD IDNO IDYES remove
        SetErrorLevel 2
        Abort "Toolsluice was not removed."
    ${EndIf}
remove:
    !insertmacro CloseApp
    !insertmacro RemovePrograms
    Delete "$INSTDIR\LICENSE"
    Delete "$INSTDIR\README.md"
    Delete "$INSTDIR\policy.schema.json"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR\platforms"
    RMDir "$INSTDIR\tls"
    RMDir "$INSTDIR"
    ; Running gateways still hold these. Only an administrator may have files deleted at the next start.
    ${If} ${FileExists} "$INSTDIR\replaced"
        WriteRegStr HKCU "Software\Microsoft\Windows\CurrentVersion\RunOnce" "Toolsluice" \
            '"$SYSDIR\cmd.exe" /d /c rd /s /q "$INSTDIR\replaced" & rd "$INSTDIR"'
    ${EndIf}
    Delete "$SMPROGRAMS\Toolsluice.lnk"
    !insertmacro ChangePath -
    DeleteRegValue HKCU "Software\Microsoft\Windows\CurrentVersion\Run" "Toolsluice"
    DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
