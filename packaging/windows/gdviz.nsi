; The installer, for one user and with no administrator.
; installer.py defines BUNDLE, KILOBYTES, SETUP and VERSION.

Target amd64-unicode
Name gdviz
OutFile "${SETUP}"
RequestExecutionLevel user
ManifestDPIAware true
BrandingText "gdviz ${VERSION}"

!define CLASSES "Software\Classes"
!define FILE_TYPE "gdviz.scene"
!define LISTED "Software\Microsoft\Windows\CurrentVersion\Uninstall\gdviz"

InstallDir "$LOCALAPPDATA\Programs\gdviz"
InstallDirRegKey HKCU "${LISTED}" InstallLocation ; an upgrade goes where the old one is

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName gdviz
VIAddVersionKey FileDescription "gdviz installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "The gdviz maintainers. MIT licence."

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define MUI_ICON "${BUNDLE}/_internal/gdviz.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_COMPONENTSPAGE_NODESC
!define MUI_FINISHPAGE_RUN "$INSTDIR\gdviz.exe"
!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a program that is running.
!macro RequireClosed PROGRAM
    ${DoWhile} ${FileExists} "$INSTDIR\${PROGRAM}"
        ClearErrors
        FileOpen $0 "$INSTDIR\${PROGRAM}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Close gdviz, then choose Retry." /SD IDCANCEL IDRETRY +2
        Abort "gdviz is in use. Nothing was changed."
    ${Loop}
!macroend

; By name, since the folder may also hold the user's own files.
!macro RemoveProgram
    !insertmacro RequireClosed gdviz.exe
    !insertmacro RequireClosed gdviz-cli.exe
    RMDir /r "$INSTDIR\_internal"
    Delete "$INSTDIR\gdviz.exe"
    Delete "$INSTDIR\gdviz-cli.exe"
    Delete "$INSTDIR\uninstall.exe"
!macroend

!macro AnnounceFileTypes
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

Function .onInit
    ${IfNot} ${AtLeastBuild} 17763
        MessageBox MB_ICONSTOP "gdviz needs Windows 10 version 1809 or later." /SD IDOK
        Abort
    ${EndIf}
FunctionEnd

Section gdviz
    SectionIn RO
    ; Every program made with PyInstaller has a folder of this name.
    ${If} ${FileExists} "$INSTDIR\_internal\*.*"
    ${AndIfNot} ${FileExists} "$INSTDIR\gdviz.exe"
    ${AndIfNot} ${FileExists} "$INSTDIR\_internal\gdviz\*.*"
        MessageBox MB_ICONSTOP "$INSTDIR holds another program. Choose another folder." /SD IDOK
        Abort "Nothing was changed."
    ${EndIf}
    !insertmacro RemoveProgram ; an older release's libraries and lessons must not mix with these
    SetOutPath "$INSTDIR"
    File "${BUNDLE}/*.exe"
    File /r "${BUNDLE}/_internal"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    CreateShortcut "$SMPROGRAMS\gdviz.lnk" "$INSTDIR\gdviz.exe"

    WriteRegStr HKCU "${CLASSES}\.gdviz" "" "${FILE_TYPE}"
    WriteRegStr HKCU "${CLASSES}\.gdviz\OpenWithProgids" "${FILE_TYPE}" ""
    WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}" "" "gdviz scenes"
    WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\DefaultIcon" "" "$INSTDIR\gdviz.exe,0"
    WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\shell\open\command" "" '"$INSTDIR\gdviz.exe" "%1"'
    !insertmacro AnnounceFileTypes

    WriteRegStr HKCU "${LISTED}" DisplayName gdviz
    WriteRegStr HKCU "${LISTED}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${LISTED}" DisplayIcon "$INSTDIR\gdviz.exe"
    WriteRegStr HKCU "${LISTED}" Publisher "The gdviz maintainers"
    WriteRegStr HKCU "${LISTED}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${LISTED}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${LISTED}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${LISTED}" EstimatedSize ${KILOBYTES}
    WriteRegDWORD HKCU "${LISTED}" NoModify 1
    WriteRegDWORD HKCU "${LISTED}" NoRepair 1
SectionEnd

Section /o "A shortcut on the desktop"
    CreateShortcut "$DESKTOP\gdviz.lnk" "$INSTDIR\gdviz.exe"
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\gdviz.lnk"
    Delete "$DESKTOP\gdviz.lnk"

    ; Another program may have taken the ending since.
    ReadRegStr $0 HKCU "${CLASSES}\.gdviz" ""
    ${If} $0 == "${FILE_TYPE}"
        DeleteRegValue HKCU "${CLASSES}\.gdviz" ""
    ${EndIf}
    DeleteRegValue HKCU "${CLASSES}\.gdviz\OpenWithProgids" "${FILE_TYPE}"
    DeleteRegKey /ifempty HKCU "${CLASSES}\.gdviz\OpenWithProgids"
    DeleteRegKey /ifempty HKCU "${CLASSES}\.gdviz"
    DeleteRegKey HKCU "${CLASSES}\${FILE_TYPE}"
    !insertmacro AnnounceFileTypes
    DeleteRegKey HKCU "${LISTED}"
SectionEnd
