; The per-user installer, for Inno Setup 6.3 or later. bundle.py defines Version, Bundle and Icon.

[Setup]
AppId=org.gdviz.gdviz
AppName=gdviz
AppVersion={#Version}
AppPublisher=The gdviz maintainers
VersionInfoVersion={#Version}
; With no administrator, {autopf} is %LOCALAPPDATA%\Programs and HKA is HKEY_CURRENT_USER.
PrivilegesRequired=lowest
DefaultDirName={autopf}\gdviz
DisableProgramGroupPage=yes
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0.17763
ChangesAssociations=yes
SetupIconFile={#Icon}
UninstallDisplayIcon={app}\gdviz.exe
SolidCompression=yes
WizardStyle=modern

[Tasks]
Name: desktopicon; Description: "{cm:CreateDesktopIcon}"; Flags: unchecked

[InstallDelete]
; An older release's libraries and lessons must not mix with these.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Bundle}\*"; DestDir: "{app}"; Flags: ignoreversion recursesubdirs

[Icons]
Name: "{autoprograms}\gdviz"; Filename: "{app}\gdviz.exe"
Name: "{autodesktop}\gdviz"; Filename: "{app}\gdviz.exe"; Tasks: desktopicon

[Registry]
Root: HKA; Subkey: "Software\Classes\.gdviz"; ValueType: string; ValueData: "gdviz.scene"; Flags: uninsdeletevalue uninsdeletekeyifempty
Root: HKA; Subkey: "Software\Classes\.gdviz\OpenWithProgids"; ValueType: string; ValueName: "gdviz.scene"; ValueData: ""; Flags: uninsdeletevalue uninsdeletekeyifempty
Root: HKA; Subkey: "Software\Classes\gdviz.scene"; ValueType: string; ValueData: "gdviz scenes"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\gdviz.scene\DefaultIcon"; ValueType: string; ValueData: "{app}\gdviz.exe,0"
Root: HKA; Subkey: "Software\Classes\gdviz.scene\shell\open\command"; ValueType: string; ValueData: """{app}\gdviz.exe"" ""%1"""

[Run]
Filename: "{app}\gdviz.exe"; Description: "{cm:LaunchProgram,gdviz}"; Flags: nowait postinstall skipifsilent
